// Counts seconds from 1234 on four multiplexed digits, carelessly: each digit is selected while the
// last one's segments are still lit.
// Wiring: segments a to g and the point on D2 to D9, common cathodes on D10 to D13.

const uint8_t SHAPES[] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F};

void setup() {
  for (uint8_t pin = 2; pin <= 13; pin++) {
    digitalWrite(pin, pin >= 10);
    pinMode(pin, OUTPUT);
  }
}

void loop() {
  unsigned number = 1234 + millis() / 1000;
  for (uint8_t pin = 13; pin >= 10; pin--, number /= 10) {
    uint8_t shape = SHAPES[number % 10] | (pin == 11) << 7;
    digitalWrite(pin, LOW);
    for (uint8_t segment = 0; segment < 8; segment++) digitalWrite(2 + segment, bitRead(shape, segment));
    delay(4);
    digitalWrite(pin, HIGH);
  }
}
