#include "pricing.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace
{

constexpr double month = 1.0 / 12;

double mean_of_path(const AsianCall &call, std::mt19937 &generator)
{
    double drift = (call.interest - call.volatility * call.volatility / 2) * month;
    std::normal_distribution<double> growth(drift, call.volatility * std::sqrt(month));
    double share = call.spot;
    double sum = 0;
    for (int i = 0; i < call.months; i++) {
        share *= std::exp(growth(generator));
        sum += share;
    }
    return sum / call.months;
}

} // namespace

/* Dividing by a tally, not by `paths`, keeps the mean right when iterations are skipped. */
double price(const AsianCall &call, int paths)
{
    // NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp): a search needs runs that repeat.
    std::mt19937 generator;
    double payoffs = 0;
    int simulated = 0;
    for (int i = 0; i < paths; i++) {
        payoffs += std::max(mean_of_path(call, generator) - call.strike, 0.0);
        simulated++;
    }
    return std::exp(-call.interest * call.months * month) * payoffs / simulated;
}
