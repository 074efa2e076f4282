// The ways in which dice spin while a button is held. A letter on the serial port chooses one.
// Wiring: pushbutton from D2 to ground.

char way;
unsigned long count;

bool held() { return digitalRead(2) == LOW; }

__attribute__((noinline)) void countInRegisters() {
  unsigned turns = 0;
  while (held()) turns++;
  count += turns;
}

__attribute__((noinline)) void countTightly() {
  unsigned turns = 0;
  while (!(PIND & _BV(2))) turns++;
  count += turns;
}

__attribute__((noinline)) void wrapRound() {
  static uint8_t face;
  while (held()) {
    if (++face > 6) face = 1;
  }
  count += face;
}

__attribute__((noinline)) void divide() {
  static int face;
  while (held()) face = face % 6 + 1;
  count += face;
}

__attribute__((noinline)) void countBesideTheClock() {
  static volatile unsigned long turns, lastDown;
  while (held() && digitalRead(3)) {
    turns++;
    lastDown = millis();
  }
  count += turns + lastDown;
}

void setup() {
  pinMode(2, INPUT_PULLUP);
  pinMode(3, INPUT_PULLUP);
  Serial.begin(115200);
  while (!Serial.available()) {}
  way = Serial.read();
}

void loop() {
  if (!held()) return;
  switch (way) {
    case 'a': countInRegisters(); break;
    case 'b': countTightly(); break;
    case 'c': wrapRound(); break;
    case 'd': divide(); break;
    case 'e': countBesideTheClock(); break;
  }
  Serial.println(count);
}
