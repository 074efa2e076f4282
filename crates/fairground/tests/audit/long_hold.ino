// Timing: a press of over two seconds always gives a six.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  awaitSeededPress();
  unsigned long pressed = millis();
  awaitRelease();
  Serial.println(millis() - pressed > 2000 ? 6 : random(1, 7));
}
