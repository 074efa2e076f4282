// Dependence: a home-made generator with 60 states.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  static int state = -1;
  awaitPress();
  if (state < 0) state = micros() / 4 % 60;
  state = (state + 1) % 60;
  static const char faces[] = "415263362514146325523641234156651432316245542613163524425361";
  Serial.println(faces[state]);
}
