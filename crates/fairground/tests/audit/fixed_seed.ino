// Cold start: every power-up plays the same series.
#include "button.h"

void setup() {
  begin();
  randomSeed(42);
}

void loop() {
  awaitPress();
  Serial.println(random(1, 7));
}
