/* Runs raw programs on simavr's ATmega328P, each up to its last word.
 *
 * Standard input: for each program, its length in bytes (2, low first), its bytes, and the RAM
 * with which it starts (0x800).
 * Standard output: for each, the cycles (4), SREG (1) and the whole data space (0x900).
 */
#include <stdio.h>
#include <stdlib.h>

#include <sim_avr.h>

static void quiet(avr_t *avr, const int level, const char *format, va_list args) {}

int main(void) {
    static uint8_t flash[1 << 16];
    uint16_t length;
    avr_global_logger_set(quiet);
    while (fread(&length, 2, 1, stdin) == 1 && fread(flash, length, 1, stdin) == 1) {
        avr_t *avr = avr_make_mcu_by_name("atmega328p");
        if (!avr || avr_init(avr)) return 1;
        avr_loadcode(avr, flash, length, 0);
        if (fread(avr->data + 0x100, 0x800, 1, stdin) != 1) return 1;
        while (avr->pc != length - 2u)
            if (avr_run(avr) != cpu_Running) return 1;
        uint32_t cycles = avr->cycle;
        uint8_t sreg = 0;
        for (int bit = 0; bit < 8; bit++) sreg |= !!avr->sreg[bit] << bit;
        fwrite(&cycles, 4, 1, stdout);
        fwrite(&sreg, 1, 1, stdout);
        fwrite(avr->data, 0x900, 1, stdout);
        avr_terminate(avr);
    }
    return 0;
}
