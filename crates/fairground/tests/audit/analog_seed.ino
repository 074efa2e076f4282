// Cold start: a small seed makes the first number a multiple of 7.
#include "button.h"

void setup() {
  begin();
  randomSeed(analogRead(A0));
}

void loop() {
  awaitPress();
  Serial.println(random(1, 15));
}
