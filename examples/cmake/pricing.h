/* Monte Carlo pricing of an Asian call: it pays what the mean price of a share exceeds the strike
 * by. */
#ifndef PRICING_H
#define PRICING_H

struct AsianCall {
    double spot;
    double strike;
    double interest;   /* a year */
    double volatility; /* a year */
    int months;
};

double price(const AsianCall &call, int paths);

#endif
