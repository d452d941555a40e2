# shellcheck shell=bash
# C++ that nobody here wrote: googletest with its samples, and Eigen. t/real-world has more.

readonly googletest=/usr/src/googletest/googletest

# expect_alike PLAIN WRAPPED [ARGUMENT...]: leaves the output in out, and a report in report.json.
expect_alike() {
    "$1" "${@:3}" >expected
    expect_status 0 "$2" "${@:3}"
    diff expected out
    expect_empty err
    QOSPROF_PROFILE=profile.json expect_status 0 "$2" "${@:3}"
    diff expected out
    expect_empty err
    qosprof report --all --json profile.json >report.json
}

# Samples 1 to 8 share googletest's main; 9 and 10 have their own, and a test that is meant to fail.
# build_samples COMPILER OPTIMISATION
build_samples() (
    local flags=("$2" -Wall -Wextra -Werror -I "$googletest" -I "$googletest/include")
    mkdir "$1"
    cd "$1" || exit
    "$1" "${flags[@]}" -c "$googletest"/src/gtest{-all,_main}.cc "$googletest"/samples/*.cc
    "$1" gtest-all.o gtest_main.o sample[1-8][._]*o -o samples
    "$1" gtest-all.o sample9_unittest.o -o sample9
    "$1" gtest-all.o sample10_unittest.o -o sample10
)

test_the_samples_of_googletest_behave_as_their_plain_builds() {
    slow
    # Their output does not depend on the optimiser, so the plain build saves time with -O0.
    build_samples g++ -O0
    build_samples q++ -O2
    expect_alike {g++,q++}/sample9 --gtest_print_time=0
    expect_text out '[  FAILED  ] CustomOutputTest.Fails'
    expect_alike {g++,q++}/sample10 --gtest_print_time=0
    expect_text out '[  PASSED  ] 2 tests.'
    expect_alike {g++,q++}/samples --gtest_print_time=0
    expect_text out '[  PASSED  ] 48 tests.'
    expect_json report.json '.functions[] | select(.name == "testing::TestInfo::Run").count' 48

    # The suite notices a perforation, so the loops above were live.
    QOSPROF_PERFORATE=loop:Factorial@1:0.5 expect_status 1 q++/samples
    expect_text out '[  FAILED  ] FactorialTest.Positive'
}

# Dense and sparse solvers on seeded data. Hexadecimal output shows every bit.
write_eigen_program() {
    cat >eigen.cc <<'EOF'
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/LU>
#include <cstdio>

int main()
{
    const int size = 60;
    std::srand(1);
    const Eigen::MatrixXd a = Eigen::MatrixXd::Random(size, size);
    const Eigen::VectorXd b = Eigen::VectorXd::Random(size);

    const Eigen::VectorXd x = a.partialPivLu().solve(b);
    std::printf("lu %a, solved: %d\n", x.sum(), (a * x).isApprox(b, 1e-9));

    const Eigen::Matrix4f corner = a.topLeftCorner<4, 4>().cast<float>();
    const Eigen::Matrix4f inverse = corner.inverse();
    std::printf("inverse %a, solved: %d\n", inverse.sum(), (corner * inverse).isIdentity(1e-3F));

    Eigen::SparseMatrix<double> band(size, size);
    for (int i = 0; i < size; i++)
        band.insert(i, i) = 4;
    for (int i = 1; i < size; i++) {
        band.insert(i, i - 1) = -1;
        band.insert(i - 1, i) = -1;
    }
    const Eigen::ConjugateGradient<Eigen::SparseMatrix<double>> solver(band);
    const Eigen::VectorXd y = solver.solve(b);
    std::printf("gradient %a, solved: %d\n", y.sum(), (band * y).isApprox(b, 1e-9));
}
EOF
}

test_an_eigen_program_behaves_as_its_plain_build() {
    slow
    local compiler
    write_eigen_program
    for compiler in g++ q++; do
        "$compiler" -O2 -Wall -Wextra -Werror -isystem /usr/include/eigen3 eigen.cc -o "$compiler.out"
    done
    expect_alike ./g++.out ./q++.out
    expect_equal "$(grep -c 'solved: 1$' out)" 3 "systems solved"
    expect_json report.json '.loops[] | select(.name == "main@1").iterations' 60
    expect_json report.json '[.loops[].name | select(startswith("Eigen::"))] | length > 50' true
}
