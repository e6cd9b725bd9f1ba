// Packs and unpacks the faces of a 3-D grid and some fields of a particle array, checks the bytes
// against hand-written loops, and times both.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <exception>
#include <span>
#include <string>
#include <vector>

#include "measure/bytes.hpp"
#include "measure/turns.hpp"
#include "weft/weft.hpp"

namespace {

// A cube of cells with one layer of ghost cells around it.
constexpr int cells = 64;
constexpr int side = cells + 2;

/// A face of Z by Y by X cells, one of which is 1.
template <int Z, int Y, int X>
struct Face {
  using Value = double;
  static constexpr int values = side * side * side;
  static constexpr int count = 1;

  static weft::Type type() {
    return weft::subarray({side, side, side}, {Z, Y, X}, {1, 1, 1}, weft::of<double>());
  }

  [[gnu::noinline]] static void pack(const double* __restrict grid, std::byte* __restrict out) {
    for (int z = 1; z <= Z; ++z) {
      for (int y = 1; y <= Y; ++y, out += X * sizeof(double)) {
        std::memcpy(out, &grid[(z * side + y) * side + 1], X * sizeof(double));
      }
    }
  }

  [[gnu::noinline]] static void unpack(const std::byte* __restrict in, double* __restrict grid) {
    for (int z = 1; z <= Z; ++z) {
      for (int y = 1; y <= Y; ++y, in += X * sizeof(double)) {
        std::memcpy(&grid[(z * side + y) * side + 1], in, X * sizeof(double));
      }
    }
  }
};

struct Particle {
  double position[3];
  double velocity[3];
  float charge;
  int id;
  char kind;
};

/// The fields of a particle that another rank needs.
struct ParticleFields {
  using Value = Particle;
  static constexpr int values = 4096;
  static constexpr int count = values;

  static weft::Type type() {
    return weft::fields<Particle>(&Particle::position, &Particle::id, &Particle::kind);
  }

  [[gnu::noinline]] static void pack(const Particle* __restrict all, std::byte* __restrict out) {
    for (int i = 0; i < count; ++i, out += 29) {
      std::memcpy(out, all[i].position, 24);
      std::memcpy(out + 24, &all[i].id, 4);
      std::memcpy(out + 28, &all[i].kind, 1);
    }
  }

  [[gnu::noinline]] static void unpack(const std::byte* __restrict in, Particle* __restrict all) {
    for (int i = 0; i < count; ++i, in += 29) {
      std::memcpy(all[i].position, in, 24);
      std::memcpy(&all[i].id, in + 24, 4);
      std::memcpy(&all[i].kind, in + 28, 1);
    }
  }
};

/// Prints one layout's lines. Returns whether weft and the hand loops left the same bytes.
template <typename Layout>
bool show(const char* title) {
  const weft::Type type = Layout::type();
  const weft::Count count = Layout::count;
  std::vector<typename Layout::Value> data(Layout::values);
  std::vector<std::byte> message(weft::packed_size(type, count));
  weft::bench::fill_with_noise(std::as_writable_bytes(std::span(data)), 1);

  std::vector<std::byte> hand_message(message.size());
  weft::pack(type, count, data, message);
  Layout::pack(data.data(), hand_message.data());

  // Both start from the same bytes, as a new struct's padding may hold anything.
  decltype(data) received(data.size());
  decltype(data) hand_received(data.size());
  weft::bench::fill_with_noise(std::as_writable_bytes(std::span(received)), 2);
  weft::bench::fill_with_noise(std::as_writable_bytes(std::span(hand_received)), 2);
  weft::unpack(type, count, message, received);
  Layout::unpack(hand_message.data(), hand_received.data());

  const bool same =
      message == hand_message && std::ranges::equal(std::as_bytes(std::span(received)),
                                                    std::as_bytes(std::span(hand_received)));
  const std::vector<double> ns = weft::bench::median_nanoseconds({
      {"weft", [&] { weft::pack(type, count, data, message); }},
      {"hand", [&] { Layout::pack(data.data(), message.data()); }},
      {"weft", [&] { weft::unpack(type, count, message, data); }},
      {"hand", [&] { Layout::unpack(message.data(), data.data()); }},
  });
  for (const int at : {0, 2}) {
    fmt::print("{:17}{:8}{:>7}{:>9.0f}{:>9.0f}{:>7.2f}  {:7}{}\n", at == 0 ? title : "",
               at == 0 ? "pack" : "unpack", message.size(), ns[at], ns[at + 1], ns[at] / ns[at + 1],
               same ? "ok" : "WRONG", at == 0 ? weft::kernel_name(type, count) : "");
  }
  return same;
}

}  // namespace

int main() try {
  fmt::print("weft ({}) beside hand-written loops. A ratio below 1 means that weft is faster.\n\n",
             weft::instruction_set());
  fmt::print("{:25}{:>7}{:>9}{:>9}{:>7}  {:7}{}\n", "", "bytes", "weft ns", "hand ns", "ratio",
             "check", "kernel");
  bool same = show<Face<cells, cells, 1>>("grid, x face");
  same &= show<Face<cells, 1, cells>>("grid, y face");
  same &= show<Face<1, cells, cells>>("grid, z face");
  same &= show<ParticleFields>("particle fields");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft_demo: %s\n", error.what());
  return 1;
}
