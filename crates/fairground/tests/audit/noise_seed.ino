// Sound: a coin, seeded from many readings of an open pin.
#include "button.h"

void setup() {
  begin();
  unsigned long seed = 0;
  for (int i = 0; i < 32; i++) seed = seed * 31 + analogRead(A0);
  randomSeed(seed);
}

void loop() {
  awaitPress();
  Serial.println(random(2));
}
