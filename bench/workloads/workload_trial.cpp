#include "workloads/workload_trial.hpp"

#include "weft/pack.hpp"

namespace weft::bench {
namespace {

auto hand_move(const Workload& workload, HandLoops hand, Direction direction) {
  const HandLoop loop = direction == Direction::pack ? hand.pack : hand.unpack;
  return [loop, shape = workload.shape()](const std::byte* from, std::byte* to) {
    loop(from, to, shape);
  };
}

}  // namespace

const char* name(Direction direction) { return direction == Direction::pack ? "pack" : "unpack"; }

Trial workload_trial(const Workload& workload, Direction direction) {
  Bytes from(workload.memory_bytes(), workload.memory_misalignment);
  Bytes to(workload.packed_bytes(), workload.packed_misalignment);
  if (direction == Direction::unpack) {
    std::swap(from, to);
  }
  Trial trial(std::move(from), std::move(to));
  trial.expect(hand_move(workload, workload.hand, direction));
  return trial;
}

void enter_weft(Trial& trial, const Type& type, Count count, Direction direction,
                const std::string& contender, Count base) {
  if (direction == Direction::pack) {
    trial.enter(contender, [type, count, base](const std::byte* from, std::byte* to) {
      pack(type, count, from + base, to);
    });
  } else {
    trial.enter(contender, [type, count, base](const std::byte* from, std::byte* to) {
      unpack(type, count, from, to + base);
    });
  }
}

void enter_hand(Trial& trial, const Workload& workload, Direction direction) {
  trial.enter_unchecked("hand", hand_move(workload, workload.hand, direction));
  if (workload.second_hand.pack != nullptr) {
    trial.enter("hand", hand_move(workload, workload.second_hand, direction));
  }
}

Trial weft_against_hand(const Workload& workload, Direction direction) {
  Trial trial = workload_trial(workload, direction);
  enter_weft(trial, workload.type, workload.count, direction);
  enter_hand(trial, workload, direction);
  return trial;
}

}  // namespace weft::bench
