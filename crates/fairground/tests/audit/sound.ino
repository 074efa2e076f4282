// Sound: seeded from the time of the first press.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  awaitSeededPress();
  Serial.println(random(1, 7));
}
