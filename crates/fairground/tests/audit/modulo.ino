// Bias: 16 values do not share out evenly among 6 faces.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  awaitSeededPress();
  Serial.println(random(16) % 6 + 1);
}
