// Shows 1, 2, 3 and the number of presses on four digits, each lit in turn for 40 ms.
// Wiring: segments a to g on D3 to D9, common cathodes on D10 to D13, a button from D2 to ground.

const uint8_t SHAPES[] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F};
uint8_t digits[] = {1, 2, 3, 0};

void setup() {
  pinMode(2, INPUT_PULLUP);
  for (uint8_t pin = 3; pin <= 13; pin++) {
    digitalWrite(pin, pin >= 10);
    pinMode(pin, OUTPUT);
  }
}

void loop() {
  static bool wasDown = false;
  bool isDown = digitalRead(2) == LOW;
  if (isDown && !wasDown) digits[3] = (digits[3] + 1) % 10;
  wasDown = isDown;
  // From the fifth press on, the first digit gets no more turns.
  for (uint8_t place = digits[3] >= 5; place < 4; place++) {
    digitalWrite(10 + place, LOW);
    for (uint8_t bit = 0; bit < 7; bit++) digitalWrite(3 + bit, bitRead(SHAPES[digits[place]], bit));
    delay(40);
    digitalWrite(10 + place, HIGH);
  }
}
