// What a communication library does: sends a type's description, checks it against the receiver's,
// and moves the data in small portable fragments that split values.

#include <array>
#include <iostream>
#include <numeric>
#include <span>
#include <vector>
#include <weft/weft.hpp>

int main() {
  // The sender has every other value, and the receiver wants them side by side.
  std::vector<double> source(2000);
  std::iota(source.begin(), source.end(), 0.0);
  const weft::Type send = weft::vector(1000, 1, 2, weft::of<double>());
  std::vector<double> target(1000, 0.5);
  const weft::Type receive = weft::contiguous(1000, weft::of<double>());

  const std::vector<std::byte> description = weft::serialize(send);
  const weft::Match match = weft::match(weft::deserialize(description), receive);
  std::cout << "The type took " << description.size() << " bytes: " << to_string(match) << '\n';
  if (!match.fits()) {
    return 1;
  }

  weft::PackCursor sender(send, 1, source, weft::external32);
  weft::UnpackCursor receiver(receive, 1, target, weft::Op::sum, weft::external32);
  std::array<std::byte, 100> fragment{};
  while (!sender.done()) {
    const weft::Count size = sender.pack(fragment);
    receiver.unpack(std::span(fragment).first(size));
  }
  std::cout << "The last sum is " << target.back() << '\n';
  return target.back() == 1998.5 ? 0 : 1;
}
