// A button from D2 to ground, and the serial port.

void begin() {
  pinMode(2, INPUT_PULLUP);
  Serial.begin(9600);
}

// Returns once the button has been up for 10 ms.
void awaitRelease() {
  unsigned long lastDown = millis();
  while (millis() - lastDown < 10) {
    if (digitalRead(2) == LOW) lastDown = millis();
  }
}

void awaitPress() {
  awaitRelease();
  while (digitalRead(2) == HIGH) {}
}

// As awaitPress, and the first press seeds random() soundly.
void awaitSeededPress() {
  static bool seeded = false;
  awaitPress();
  if (!seeded) {
    randomSeed(micros());
    random();
    seeded = true;
  }
}
