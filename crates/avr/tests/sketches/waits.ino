// Every usual way to wait, each for about 50 ms. Wiring: pushbutton from D2 to ground.
#include <util/delay.h>

volatile uint8_t overflows;
volatile uint16_t spins;

ISR(TIMER2_OVF_vect) { overflows++; }

void setup() {
  Serial.begin(115200);
  pinMode(2, INPUT_PULLUP);
  pinMode(13, OUTPUT);
  analogWrite(9, 100);
  TCCR2B = _BV(CS22) | _BV(CS21);  // counts up and down
  TIMSK2 = _BV(TOIE2);
}

void loop() {
  delay(50);
  _delay_ms(50);
  for (uint8_t i = 0; i < 50; i++) delayMicroseconds(1000);
  for (unsigned long start = millis(); millis() - start < 50;) digitalWrite(13, digitalRead(2));
  for (unsigned long start = micros(); micros() - start < 50000;) {}
  for (uint8_t start = overflows; uint8_t(overflows - start) < 6;) {}
  for (uint8_t i = 0; i < 6; i++) {
    while (TCNT2 < 200) {}
    while (TCNT2 > 50) {}
  }
  for (uint8_t i = 0; i < 25; i++) {
    while (TCNT1 < 200) {}
    while (TCNT1 > 50) {}
  }
  for (unsigned long start = millis(); millis() - start < 10;) spins++;
  Serial.println(pulseIn(2, LOW, 20000));
  Serial.println(micros());
  Serial.println(spins);
}
