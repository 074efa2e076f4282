// Cold start: the seed comes from the chatter of the first press, which a clean contact lacks.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  static unsigned long seed = 0;
  awaitPress();
  if (seed == 0) {
    seed = 1;
    for (int i = 0; i < 1000; i++) seed = seed * 31 + digitalRead(2);
    randomSeed(seed);
    random();
  }
  Serial.println(random(1, 7));
}
