// Sound, with a slow greeting, a count of rolls, an animation and a long rest.
#include "button.h"

void setup() {
  begin();
  delay(4500);
  Serial.println("Dice 3000, version 2");
}

void loop() {
  static long rolls = 0;
  awaitSeededPress();
  Serial.println("Rolling...");
  for (int face = 1; face <= 3; face++) {
    Serial.println(face);
    delay(250);
  }
  Serial.print("Roll ");
  Serial.print(++rolls);
  Serial.print(": you got ");
  Serial.println(random(1, 7));
  delay(2000);
}
