// Timing: the first roll is odd or even by the time since power-on.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  static bool seeded = false;
  awaitPress();
  if (!seeded) randomSeed(micros());
  seeded = true;
  Serial.println(random(1, 7));
}
