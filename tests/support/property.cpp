#include "support/property.hpp"

#include <gtest/gtest-spi.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <sstream>

namespace weft::test {
namespace {

/// The first failed assertion, or "".
std::string failure_of(const std::function<void(Random&)>& property, Random random) {
  testing::TestPartResultArray results;
  {
    const testing::ScopedFakeTestPartResultReporter reporter(&results);
    try {
      property(random);
    } catch (const std::exception& error) {
      ADD_FAILURE() << "Exception: " << error.what();
    }
  }
  for (int index = 0; index < results.size(); ++index) {
    if (results.GetTestPartResult(index).failed()) {
      return testing::PrintToString(results.GetTestPartResult(index));
    }
  }
  return "";
}

}  // namespace

void check_property(int cases, const std::function<void(Random&)>& property) {
  setenv("RC_PARAMS", "seed=1", 0);
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  params.maxSuccess = static_cast<int>(Count{cases} * params.maxSuccess / 100);
  const auto result = rc::detail::checkTestable(
      [&] {
        const auto seed =
            *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
        const int scale = *rc::gen::withSize([](int size) {
          return rc::gen::shrink(rc::gen::just(size), &rc::shrink::integral<int>);
        });
        if (const std::string failure = failure_of(property, Random(seed, scale));
            !failure.empty()) {
          RC_FAIL(failure);
        }
      },
      rc::detail::TestMetadata{}, params);
  if (!result.is<rc::detail::SuccessResult>()) {
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    ADD_FAILURE() << message.str();
  }
}

bool runs_all_cases() { return rc::detail::configuration().testParams.maxSuccess >= 100; }

}  // namespace weft::test
