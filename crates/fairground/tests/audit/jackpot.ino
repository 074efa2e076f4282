// Bias: the prize of 1000 that is due once in 100 presses is never paid.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  awaitSeededPress();
  Serial.println(random(1, 100) == 100 ? 1000 : 0);
}
