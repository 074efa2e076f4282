// Calls each I2C address that comes in on the serial port.
#include <Wire.h>

void setup() {
  Serial.begin(9600);
  Wire.begin();
}

void loop() {
  if (!Serial.available()) return;
  Wire.beginTransmission(Serial.read());
  Wire.endTransmission();
}
