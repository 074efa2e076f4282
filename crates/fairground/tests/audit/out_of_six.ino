// Sound, with other numbers on both sides of the result.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  static long rolls = 0;
  awaitSeededPress();
  Serial.println(String(++rolls) + ": You rolled " + random(1, 7) + " out of 6");
}
