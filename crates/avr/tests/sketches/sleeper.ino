// Sleeps between the ticks of millis(), and prints each second.
#include <avr/sleep.h>

void setup() { Serial.begin(9600); }

void loop() {
  static unsigned long seconds;
  while (millis() < (seconds + 1) * 1000) sleep_mode();
  Serial.println(++seconds);
}
