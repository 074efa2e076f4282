// Bias: the level of an open pin shows through its noise.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  awaitPress();
  Serial.println(analogRead(A0) % 6 + 1);
}
