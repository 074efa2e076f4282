// Timing: the faces go by in 120 ms.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  awaitPress();
  Serial.println(millis() / 20 % 6 + 1);
}
