#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string_view>

#include "weft/error.hpp"

namespace weft::test {

/// Whether `call` throws an Error with this code and all these phrases in its message.
template <typename Call>
testing::AssertionResult refuses(Call call, ErrorCode code,
                                 std::initializer_list<std::string_view> phrases) {
  try {
    call();
  } catch (const Error& error) {
    bool expected = error.code() == code;
    for (const std::string_view phrase : phrases) {
      expected &= std::string_view(error.what()).find(phrase) != std::string_view::npos;
    }
    return testing::AssertionResult(expected)
           << "code " << static_cast<int>(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace weft::test

/// EXPECT_REFUSED(contiguous(-1, type), invalid_argument, "count", "-1")
#define EXPECT_REFUSED(expression, code, ...)                               \
  EXPECT_TRUE(::weft::test::refuses([&] { static_cast<void>(expression); }, \
                                    ::weft::ErrorCode::code, {__VA_ARGS__}))
