// Times the core's libraries by the chip's own clock, to the millisecond or the count. It ends
// with a reset by the watchdog, and then halts.
#include <SoftwareSerial.h>
#include <Wire.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

volatile unsigned edges, frames, barks;
void countEdge() { edges++; }
ISR(WDT_vect) { barks++; }

// As the Servo library does it: the handler moves the compare value on.
ISR(TIMER1_COMPA_vect) {
  bool pulse = !digitalRead(7);
  digitalWrite(7, pulse);
  if (pulse) frames++;
  OCR1A += pulse ? 3000 : 37000;
}

void report(const char *name, long value) {
  Serial.print(name);
  Serial.print(' ');
  Serial.println(value);
  Serial.flush();
}

void sleepIn(uint8_t mode) {
  set_sleep_mode(mode);
  sleep_mode();
}

void setup() {
  bool restarted = MCUSR & _BV(WDRF);
  MCUSR = 0;
  wdt_disable();
  Serial.begin(115200);
  report("restarted", restarted);
  if (restarted) {
    cli();
    sleepIn(SLEEP_MODE_PWR_DOWN);
  }

  attachInterrupt(digitalPinToInterrupt(2), countEdge, RISING);
  tone(2, 440, 250);
  delay(300);
  report("tone", edges);

  pinMode(7, OUTPUT);
  TCCR1A = 0;
  TCCR1B = _BV(CS11);
  TCNT1 = 0;
  OCR1A = 100;
  TIFR1 = _BV(OCF1A);
  TIMSK1 = _BV(OCIE1A);
  delay(210);
  report("servo frames", frames);
  report("servo pulse / 100", (pulseIn(7, HIGH) + 50) / 100);
  TIMSK1 = 0;

  analogWrite(6, 100);
  report("pwm pulse / 100", (pulseIn(6, HIGH) + 50) / 100);
  report("no pulse", pulseIn(12, HIGH, 5000));

  SoftwareSerial port(10, 11);
  port.begin(9600);
  unsigned long start = micros();
  port.print("fairground");
  report("software serial ms", (micros() - start) / 1000);

  Wire.begin();
  Wire.beginTransmission(0x50);
  report("absent device refuses", Wire.endTransmission() != 0);
  report("absent device gives", Wire.requestFrom(0x50, 2));

  start = micros();
  for (uint8_t i = 0; i < 100; i++) analogRead(A1);
  report("conversions ms", (micros() - start) / 1000);

  cli();
  WDTCSR = _BV(WDCE) | _BV(WDE);
  WDTCSR = _BV(WDIE) | WDTO_60MS;
  sei();
  delay(350);
  report("barks", barks);
  wdt_enable(WDTO_30MS);
}

void loop() {}
