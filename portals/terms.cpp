#include "terms.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <string>

#include "weft/error.hpp"

namespace weft::portals::detail {
namespace {

constexpr Count most_bytes = Count{1} << 30;
constexpr Count most_concurrent_calls = 64;
constexpr Count longest_timeout_ms = Count{1} << 40;
constexpr Count largest_element = 32;

void check_range(const char* what, Count value, Count low, Count high) {
  if (value < low || value > high) {
    throw Error(ErrorCode::invalid_argument, std::string(what) + " is " + std::to_string(value) +
                                                 ", and must be from " + std::to_string(low) +
                                                 " to " + std::to_string(high));
  }
}

Count put_size(const Offer& offer) {
  const Count wanted = offer.settings.max_put_size;
  return std::min(wanted == 0 ? offer.resources.max_atomic_size : wanted,
                  offer.resources.max_message_size);
}

/// What a message of `max_bytes` needs if its elements fill the atomics worst.
Count triggered_ops_wanted(const Limits& limits) {
  const auto parts = [&](Count size, Count unit) {
    const Count part = size < unit ? std::bit_floor<std::uint64_t>(size) : size / unit * unit;
    return (limits.max_bytes + part - 1) / part;
  };
  return triggered_ops_per_call(parts(limits.max_atomic_size, largest_element),
                                parts(limits.max_put_size, 2));
}

}  // namespace

void check(const Settings& settings) {
  check_range("max_bytes", settings.max_bytes, 1, most_bytes);
  if (settings.max_put_size != 0) {
    check_range("max_put_size", settings.max_put_size, 2, most_bytes);
  }
  check_range("max_in_flight", settings.max_in_flight, 1, std::numeric_limits<int>::max());
  check_range("concurrent_calls", settings.concurrent_calls, 1, most_concurrent_calls);
  check_range("timeout in milliseconds", settings.timeout.count(), 0, longest_timeout_ms);
}

Offer make_offer(const Resources& resources, const Settings& settings) {
  constexpr auto byte_order = std::bit_cast<std::array<std::uint8_t, 2>>(std::uint16_t{1});
  return {resources, settings, std::numeric_limits<long double>::digits * 2U + byte_order[0]};
}

std::optional<Terms> agree(std::span<const Offer> offers) {
  const auto lowest = [&](auto value_of) {
    Count low = most_bytes;
    for (const Offer& offer : offers) {
      low = std::min<Count>(low, value_of(offer));
    }
    return low;
  };
  const Count triggered_ops =
      lowest([](const Offer& offer) { return offer.resources.triggered_ops; }) - alarm_steps;
  const Count calls = std::min(
      {lowest([](const Offer& offer) { return offer.settings.concurrent_calls; }),
       lowest([](const Offer& offer) { return offer.resources.counters; }) / counters_per_call - 1,
       triggered_ops / triggered_ops_per_call(1, 1)});

  Terms terms;
  Limits& limits = terms.limits;
  limits.max_atomic_size = lowest([](const Offer& offer) {
    return std::min(offer.resources.max_atomic_size, offer.resources.max_message_size);
  });
  limits.max_put_size = lowest(put_size);
  const bool alike = std::ranges::all_of(
      offers, [&](const Offer& offer) { return offer.number_format == offers[0].number_format; });
  if (!alike || calls < 1 || std::min(limits.max_atomic_size, limits.max_put_size) < 2) {
    return std::nullopt;
  }
  limits.max_bytes = lowest([](const Offer& offer) { return offer.settings.max_bytes; });
  limits.max_counters = counters_per_call;
  limits.max_triggered_ops = std::min(triggered_ops / calls, triggered_ops_wanted(limits));

  terms.reservation = {
      .lanes = static_cast<int>(calls) + 1,
      .capacity = std::min(limits.max_bytes, limits.max_triggered_ops * limits.max_atomic_size),
      .triggered_ops = calls * limits.max_triggered_ops + alarm_steps};
  terms.max_in_flight = lowest([](const Offer& offer) { return offer.settings.max_in_flight; });
  terms.reproducible =
      std::ranges::any_of(offers, [](const Offer& offer) { return offer.settings.reproducible; });
  return terms;
}

}  // namespace weft::portals::detail
