// Sound: the generator goes on where the last power-up left it.
#include <EEPROM.h>
#include "button.h"

void setup() {
  begin();
  long seed;
  EEPROM.get(0, seed);
  randomSeed(seed == -1 ? 123456789 : seed);
  EEPROM.put(0, random() ^ 0x2545F491);
}

void loop() {
  awaitPress();
  Serial.println(random(1, 7));
}
