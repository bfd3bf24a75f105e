// Preloaded into a process, this makes one of its calls that change the disk go wrong, SQLite's among them.
//
// FAULT is "TRIAL COUNT HOW NUMBER FOLDER", and can be set at any time. Calls on paths in FOLDER are counted, and
// each is reported on descriptor 3. At call COUNT, by HOW:
//   k  SIGKILL at once
//   t  SIGKILL after half of a write
//   l  SIGKILL later, by NUMBER microseconds
//   e  the call fails with EIO
//   f  the disk fills up: the call fails with ENOSPC, and so does every later one that needs room
//   p  the same, but only on the disk of that call: the project's, or that of keepundo's data
//   w  the call waits, and says so, until a byte comes on descriptor 3
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum verdict { PASS, FAIL, TEAR };
enum need { NO_ROOM, ROOM };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int trial, calls, project_is_full, data_is_full;

static void kill_in(long microseconds) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
  struct itimerspec delay = {.it_value.tv_nsec = microseconds * 1000 + 1};
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  timer_settime(timer, 0, &delay, NULL);
}

static void wait_for_byte(void) {
  char byte;
  dprintf(3, "waiting\n");
  while (read(3, &byte, 1) < 0) usleep(1000);
}

static enum verdict judge(const char *call, const char *path, enum need need) {
  const char *fault = getenv("FAULT");
  int id, count, number, start;
  char how;
  if (!fault || sscanf(fault, "%d %d %c %d %n", &id, &count, &how, &number, &start) < 4) return PASS;
  const char *folder = fault + start;
  if (strncmp(path, folder, strlen(folder)) != 0) return PASS;
  path += strlen(folder);

  pthread_mutex_lock(&mutex);
  if (id != trial) trial = id, calls = project_is_full = data_is_full = 0;
  int *is_full = strncmp(path, "/data/", 6) == 0 ? &data_is_full : &project_is_full;
  int is_due = ++calls == count;
  dprintf(3, "%s %s\n", call, path);
  if (is_due && how == 'f') project_is_full = data_is_full = 1;
  if (is_due && how == 'p') *is_full = 1;
  int error = is_due && how == 'e' ? EIO : *is_full && need == ROOM ? ENOSPC : 0;
  pthread_mutex_unlock(&mutex);

  if (is_due && how == 't' && strcmp(call, "write") == 0) return TEAR;
  if (is_due && (how == 'k' || how == 't')) kill(getpid(), SIGKILL);
  if (is_due && how == 'l') kill_in(number);
  if (is_due && how == 'w') wait_for_byte();
  if (error) errno = error;
  return error ? FAIL : PASS;
}

static enum verdict judge_open(const char *call, int fd, enum need need) {
  char link[32], path[PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  return readlink(link, path, sizeof path - 1) > 0 ? judge(call, path, need) : PASS;
}

#define WRITE(name, parameters, ...)                                              \
  ssize_t name parameters {                                                       \
    enum verdict verdict = judge_open("write", fd, ROOM);                         \
    if (verdict == TEAR) size /= 2, REAL(name)(__VA_ARGS__), kill(getpid(), SIGKILL); \
    return verdict == FAIL ? -1 : REAL(name)(__VA_ARGS__);                        \
  }
#define WRAP(name, verdict, parameters, ...) \
  int name parameters { return verdict == FAIL ? -1 : REAL(name)(__VA_ARGS__); }

WRITE(write, (int fd, const void *data, size_t size), fd, data, size)
WRITE(pwrite64, (int fd, const void *data, size_t size, off64_t at), fd, data, size, at)
WRAP(fsync, judge_open("sync", fd, ROOM), (int fd), fd)
WRAP(fdatasync, judge_open("sync", fd, ROOM), (int fd), fd)
WRAP(ftruncate64, judge_open("truncate", fd, NO_ROOM), (int fd, off64_t size), fd, size)
WRAP(fchmod, judge_open("chmod", fd, NO_ROOM), (int fd, mode_t mode), fd, mode)
WRAP(chmod, judge("chmod", path, NO_ROOM), (const char *path, mode_t mode), path, mode)
WRAP(mkdir, judge("mkdir", path, access(path, F_OK) ? ROOM : NO_ROOM), (const char *path, mode_t mode), path, mode)
WRAP(rmdir, judge("remove", path, NO_ROOM), (const char *path), path)
WRAP(unlink, judge("remove", path, NO_ROOM), (const char *path), path)
WRAP(rename, judge("rename", to, ROOM), (const char *from, const char *to), from, to)
WRAP(link, judge("link", to, ROOM), (const char *from, const char *to), from, to)
WRAP(symlink, judge("link", to, ROOM), (const char *from, const char *to), from, to)

int open64(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = va_arg(rest, int);
  va_end(rest);
  int creates = flags & O_CREAT && access(path, F_OK) != 0;
  return creates && judge("create", path, ROOM) == FAIL ? -1 : REAL(open64)(path, flags, mode);
}
