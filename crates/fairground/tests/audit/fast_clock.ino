// Sound: the faces go by in 6 ms.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  awaitPress();
  Serial.println(micros() / 1000 % 6 + 1);
}
