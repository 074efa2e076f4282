// Bias: random() never gives its upper end.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  awaitSeededPress();
  Serial.println(random(1, 6));
}
