/* The runtime's lines on standard error. */
#ifndef QOSPROF_MESSAGE_H
#define QOSPROF_MESSAGE_H

/* For a user's text in a message: cut short, so that the cause after it still fits. */
#define USER_TEXT "%.700s"

/* Writes "qosprof: ", the text and a newline in one write, without stdio. The text stays one line
 * whatever it holds. Call it in a visit. */
void message(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
