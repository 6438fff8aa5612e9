#include "system/processors.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The file's first two numbers; 0 for any that is missing or is a word.
static void read_numbers(const char *folder, const char *name, double *numbers)
{
    char path[2 * PATH_MAX], line[64] = "", *rest = NULL;
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        (void)fclose(file);
    numbers[0] = strtod(line, &rest);
    numbers[1] = strtod(rest, NULL);
}

// Version 2 of control groups has "QUOTA PERIOD" in one file, and version 1 a file for each.
static double quota_in(const char *folder)
{
    double numbers[3];
    read_numbers(folder, "cpu.max", numbers);
    if (numbers[0] <= 0) {
        read_numbers(folder, "cpu/cpu.cfs_quota_us", numbers);
        read_numbers(folder, "cpu/cpu.cfs_period_us", numbers + 1);
    }
    return numbers[0] > 0 && numbers[1] > 0 ? ceil(numbers[0] / numbers[1]) : INFINITY;
}

double tb_processor_quota(const char *mount, const char *group)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s%s", mount, group);
    double quota = quota_in(folder);
    for (char *slash = strrchr(folder, '/'); slash && slash >= folder + strlen(mount); slash = strrchr(folder, '/')) {
        *slash = '\0';
        quota = fmin(quota, quota_in(folder));
    }
    return quota;
}

static double own_quota(void)
{
    static const char version_2[] = "0::";
    char line[PATH_MAX] = "";
    FILE *file = fopen("/proc/self/cgroup", "re");
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, version_2, strlen(version_2)) == 0;
    if (file)
        (void)fclose(file);
    line[strcspn(line, "\n")] = '\0';
    return tb_processor_quota("/sys/fs/cgroup", found ? line + strlen(version_2) : "");
}

int tb_usable_processors(void)
{
    cpu_set_t allowed;
    long count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)fmax(1, fmin((double)count, own_quota()));
}
