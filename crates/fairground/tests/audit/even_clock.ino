// Bias: micros() moves in steps of 4.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  awaitPress();
  Serial.println(micros() % 6 + 1);
}
