#include "process/children.h"

#include <algorithm>
#include <catch2/catch.hpp>
#include <cstdlib>
#include <thread>

#include "base/text.h"
#include "process/jobserver.h"
#include "process/parallel.h"
#include "process/processors.h"
#include "support/scratch_folder.h"

namespace ukemi {
namespace {

// "CODE:OUTPUT"
std::string run(const ChildCommand& command) {
  const std::unique_ptr<EventLoop> loop = *EventLoop::create();
  Children children(*loop, false);
  std::string result;
  REQUIRE(children.start(
      command, [&](const ChildEnd& end) { result = cat(end.exit_code, ':', end.output); }));
  while (result.empty()) loop->wait();
  return result;
}

std::string announced(std::string_view makeflags) {
  const Result<std::optional<JobserverAddress>> address = parse_makeflags(makeflags);
  if (!address) return address.error().message;
  return *address ? (*address)->name : "none";
}

TEST_CASE("A child's two streams are one, and its input is empty") {
  CHECK(run({"echo a; echo b >&2; cat; echo c >/dev/stdout; exit 3"}) == "3:a\nb\nc\n");
}

TEST_CASE("Signals become exit codes") {
  CHECK(run({"kill -KILL $$"}) == "137:");
  CHECK(run({"kill -TERM $$"}) == "130:");
}

TEST_CASE("A child has ended when it has exited and its pipe is closed") {
  CHECK(run({"exec >&- 2>&-; sleep 0.05; exit 4"}) == "4:");
  CHECK(run({"(sleep 0.05; echo late) & exit 5"}) == "5:late\n");
}

TEST_CASE("Variables are set over the inherited ones") {
  CHECK(run({"echo $HOME $NEW $PATH", {{"HOME", "a"}, {"NEW", "b"}}}) ==
        cat("0:a b ", std::getenv("PATH"), '\n'));
}

TEST_CASE("Offloaded work runs on another thread, and what follows on this one") {
  const std::unique_ptr<EventLoop> loop = *EventLoop::create();
  std::thread::id worker = std::this_thread::get_id();
  std::thread::id follower;
  loop->offload([&] { worker = std::this_thread::get_id(); },
                [&] { follower = std::this_thread::get_id(); });
  loop->finish_offloaded_work();
  CHECK(worker != std::this_thread::get_id());
  CHECK(follower == std::this_thread::get_id());
}

TEST_CASE("A shared loop covers each number once") {
  std::vector<int> visits(GENERATE(0, 1, 10'001));
  run_in_parallel(visits.size(), 3, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) ++visits[i];
  });
  CHECK(visits == std::vector<int>(visits.size(), 1));
}

TEST_CASE("MAKEFLAGS names the jobserver") {
  CHECK(announced("k -j4 --jobserver-auth=fifo:/a --jobserver-auth=fifo:/b") == "/b");
  CHECK(announced("kn --jobserver-auth=fifo:/a") == "none");
  CHECK(announced("--jobserver-auth=fifo:/a --jobserver-auth=-1,-1") == "none");
  CHECK(announced("--jobserver-fds=x") == "Invalid file descriptor pair [x]");
}

TEST_CASE("The tightest quota of a control group and its ancestors counts") {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "3:cpuset:/x\n2:cpu,cpuacct:/old\n0::/a/b\n");
  root.write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
  CHECK_FALSE(processor_quota(root.root()));
  root.write("sys/fs/cgroup/a/cpu.max", "450000 100000\n");
  CHECK(processor_quota(root.root()) == 4);
  root.write("sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "50000\n");
  root.write("sys/fs/cgroup/cpu/old/cpu.cfs_period_us", "100000\n");
  CHECK(processor_quota(root.root()) == 1);
}

}  // namespace
}  // namespace ukemi
