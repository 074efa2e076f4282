// Sound, with a count and a prompt after each roll.
#include "button.h"

void setup() {
  begin();
}

void loop() {
  static long rolls = 0;
  Serial.println("Press to roll from 1 to 6");
  awaitSeededPress();
  Serial.println(random(1, 7));
  Serial.print("Rolls so far: ");
  Serial.println(++rolls);
}
