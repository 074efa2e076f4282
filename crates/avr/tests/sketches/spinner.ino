// Waits by counting cycles, as programs written without the Arduino core do.
#include <util/delay.h>

void setup() { Serial.begin(9600); }

void loop() {
  static unsigned seconds;
  _delay_ms(1000);
  Serial.println(++seconds);
}
