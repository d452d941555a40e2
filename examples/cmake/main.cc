#include <cstdio>
#include <initializer_list>

#include "pricing.h"

int main()
{
    for (double strike : {90.0, 100.0, 110.0})
        std::printf("%.3f\n", price({100, strike, 0.05, 0.2, 12}, 20000));
}
