// SPDX-License-Identifier: GPL-2.0
/* Makes text of numbers, and of names, which can hold almost any byte. */
#include "text.h"

#include <math.h>
#include <string.h>

/* Returns the length of the UTF-8 character at @text and sets its @code, or 0 if it is invalid. */
int pcie_text__next(const char *text, unsigned int *code)
{
	static const unsigned int lowest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const unsigned char *s = (const unsigned char *)text;
	int len = 2 + (*s >= 0xe0) + (*s >= 0xf0);

	*code = *s;
	if (*s < 0x80)
		return 1;
	if (*s < 0xc0 || *s >= 0xf8)
		return 0;

	*code &= 0x7f >> len;
	for (int i = 1; i < len; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (s[i] & 0x3f);
	}

	if (*code < lowest[len] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return len;
}

/* The length of the character at @text, or 0 if a terminal would not show it as text. */
int pcie_text__printable_length(const char *text)
{
	unsigned int code;
	int len = pcie_text__next(text, &code);

	return code < ' ' || (code >= 0x7f && code < 0xa0) ? 0 : len;
}

/* Copies @text, with \xNN for each byte that is not printable. No character is cut in two. */
char *pcie_text__escape(char *out, size_t size, const char *text)
{
	char *end = out;

	while (*text && end + sizeof("\\xNN") <= out + size) {
		int len = pcie_text__printable_length(text);

		if (len)
			end = mempcpy(end, text, len);
		else
			end += sprintf(end, "\\x%02x", (unsigned char)*text);
		text += len ?: 1;
	}
	*end = '\0';
	return out;
}

/* Prints escaped @text, cut or padded to @width characters. */
void pcie_text__print_column(FILE *out, const char *text, int width)
{
	for (; width > 0; width--) {
		int len = pcie_text__printable_length(text);

		fwrite(len ? text : " ", 1, len ?: 1, out);
		text += len;
	}
}

/*
 * Like "%.*f", into PCIE_NUMBER_SIZE bytes. printf() converts with arbitrary
 * precision, which would be most of the cost of an interval.
 */
char *pcie_text__number(char *out, int decimals, double number)
{
	char digits[PCIE_NUMBER_SIZE], *first = digits + sizeof(digits);
	double scaled = number;
	unsigned long long rest;

	for (int i = 0; i < decimals; i++)
		scaled *= 10;
	if (!(scaled >= 0 && scaled < 0x1p63)) {
		scnprintf(out, PCIE_NUMBER_SIZE, "%.*f", decimals, number);
		return out;
	}

	*--first = '\0';
	rest = llrint(scaled);
	for (int i = 0; rest || i <= decimals; i++, rest /= 10) {
		if (i && i == decimals)
			*--first = '.';
		*--first = '0' + rest % 10;
	}
	return memcpy(out, first, digits + sizeof(digits) - first);
}
