// Dependence: it never gives the same face twice running.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  static long last = 0;
  awaitSeededPress();
  long face;
  do face = random(1, 7);
  while (face == last);
  Serial.println(last = face);
}
