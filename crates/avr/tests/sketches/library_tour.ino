// Uses the core's libraries in ways whose results do not hang on exact timing, then halts.
#include <EEPROM.h>
#include <avr/sleep.h>

struct Score {
  char name[6];
  long points;
};

volatile uint8_t edges;
void countEdge() { edges++; }

void setup() {
  Serial.begin(57600);
  String words = String("roll ") + 3 + 'd' + String(6.5, 1);
  words.toUpperCase();
  Serial.println(words);

  char text[40];
  snprintf_P(text, sizeof text, PSTR("%ld %04x %s"), -1234567L, 0xbee, "cans");
  Serial.println(text);
  volatile uint64_t wide = 0x123456789ABCDEFULL;
  Serial.println((unsigned long)(wide * wide / 1000003 % 4000000007ULL));

  Score saved = {"Ada", -70000}, loaded;
  EEPROM.put(1000, saved);
  Serial.println(EEPROM.get(1000, loaded).name);
  Serial.println(loaded.points);

  pinMode(3, OUTPUT);
  attachInterrupt(digitalPinToInterrupt(3), countEdge, RISING);
  shiftOut(4, 3, MSBFIRST, 0xA5);
  Serial.println(edges);

  Serial.flush();
  cli();
  sleep_mode();
}

void loop() {}
