// Sends some fields of an array of structs, then sums one face of a grid into the opposite one.

#include <iostream>
#include <vector>
#include <weft/weft.hpp>

struct Particle {
  double position[3];
  double velocity[3];
  int id;
  char kind;
};

bool send_positions_and_ids() {
  std::vector<Particle> sent(1000);
  sent[999] = {{1, 2, 3}, {4, 5, 6}, 42, 'e'};

  const weft::Type wire = weft::fields<Particle>(&Particle::position, &Particle::id);
  std::vector<std::byte> message(weft::packed_size(wire, 1000));
  weft::pack(wire, sent, message);

  std::vector<Particle> received(1000);
  weft::unpack(wire, message, received);
  const Particle& last = received[999];
  std::cout << message.size() << " bytes sent; the last id is " << last.id << "\n\n";
  return last.position[2] == 3 && last.id == 42 && last.velocity[0] == 0;
}

bool sum_faces() {
  constexpr int n = 16;
  std::vector<double> grid(n * n * n, 1.0);
  const weft::Type left = weft::subarray({n, n, n}, {n, n, 1}, {0, 0, 0}, weft::of<double>());
  const weft::Type right = weft::subarray({n, n, n}, {n, n, 1}, {0, 0, n - 1}, weft::of<double>());

  std::vector<double> message(n * n);
  weft::pack(left, 1, grid, message);
  weft::unpack(right, 1, message, grid, weft::Op::sum);
  std::cout << weft::explain(right);
  return grid[n - 1] == 2 && grid[n - 2] == 1;
}

bool refuse_a_short_buffer() {
  std::vector<double> too_short(10);
  std::vector<double> message(8);
  try {
    weft::pack(weft::parse("vector(8, 1, 2, double)"), 1, too_short, message);
  } catch (const weft::Error& error) {
    std::cout << "\nRefused: " << error.what() << '\n';
    return error.code() == weft::ErrorCode::buffer_too_small;
  }
  return false;
}

int main() { return send_positions_and_ids() && sum_faces() && refuse_a_short_buffer() ? 0 : 1; }
