// Runs a command, then prints what it cost as one more line of JSON:
//   stopwatch CPU_LIMIT_SECONDS COMMAND...      (a limit of 0 is none)
// Linux counts the memory of the process that called exec in the new program's peak, so a child of
// Python never seems smaller than Python. A child of this small program has its own peak.
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int CANNOT_RUN = 127, KILLED_BY_SIGNAL = 128; // the shell's exit statuses

static double Seconds(timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

int main(int argc, char** argv) {
    if (argc < 3) {
        fputs("usage: stopwatch CPU_LIMIT_SECONDS COMMAND...\n", stderr);
        return 2;
    }
    pid_t child = fork();
    if (child == 0) {
        itimerval limit{{0, 0}, {atol(argv[1]), 0}};
        setitimer(ITIMER_PROF, &limit, nullptr); // it survives exec, and SIGPROF ends the command
        execv(argv[2], argv + 2);
        perror(argv[2]);
        _exit(CANNOT_RUN);
    }
    int status;
    rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("stopwatch");
        return CANNOT_RUN;
    }
    printf("\n{\"cpu_s\":%.6f,\"peak_bytes\":%ld}\n", Seconds(usage.ru_utime) + Seconds(usage.ru_stime),
           usage.ru_maxrss * 1024);
    return WIFSIGNALED(status) ? KILLED_BY_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}
