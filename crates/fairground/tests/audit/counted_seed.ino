// Cold start: the seed is the number of power-ups, and the first roll follows it.
#include <EEPROM.h>
#include "button.h"

void setup() {
  begin();
  unsigned long count;
  EEPROM.get(0, count);
  EEPROM.put(0, ++count);
  randomSeed(count + 1);
}

void loop() {
  awaitPress();
  Serial.println(random(1, 7));
}
