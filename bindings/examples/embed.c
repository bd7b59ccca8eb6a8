// Five seconds of a game that has its own level and player, and foesmith's enemies: embed FOLDER [TAKE]

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "foesmith.h"

static const char LEVEL[] =
    "##############\n"
    "#@...........#\n"
    "#.....#......#\n"
    "#..~~.#......#\n"
    "#............#\n"
    "##############\n";

static void check(FoesmithStatus status) {
  if (status != FOESMITH_OK) {
    fprintf(stderr, "%s\n", foesmith_error());
    exit(1);
  }
}

static FoesmithValue number(const char *key, double value) {
  return (FoesmithValue){.type = FOESMITH_NUMBER, .key = key, .number = value};
}

static FoesmithValue table(const char *key, const FoesmithValue *items, size_t count) {
  return (FoesmithValue){.type = FOESMITH_TABLE, .key = key, .items = items, .count = count};
}

// What else has happened in your game.
static FoesmithStatus act(FoesmithSession *game, int tick, uint32_t guard, uint32_t brute, uint32_t sentry) {
  const FoesmithValue fire = {.type = FOESMITH_BOOL, .key = "fire", .number = 1};
  const FoesmithValue pos = {.type = FOESMITH_VECTOR, .key = "pos", .vector = {2, 2}};
  const FoesmithValue hit = table(NULL, &fire, 1), alarm = table(NULL, &pos, 1);
  const FoesmithValue speed = number(NULL, 4), damage = number(NULL, 7);
  const FoesmithValue mood = {.type = FOESMITH_TEXT, .text = "angry"};
  switch (tick) {
    case 30: return foesmith_noise(game, (FoesmithVec2){7.5f, 4.5f}, 6, FOESMITH_PLAYER);
    case 60: return foesmith_damage(game, sentry, 75, FOESMITH_PLAYER, &hit);
    case 90: return foesmith_set_tile(game, 6, 4, "#");
    case 120: return foesmith_send(game, guard, "alarm", &alarm);
    case 150: return foesmith_heal(game, sentry, 40);
    case 180: return foesmith_tune(game, "brute", "speed", &speed);
    case 200: return foesmith_set(game, brute, "damage", &damage);
    case 220: return foesmith_set_memory(game, guard, "mood", &mood);
    case 280: return foesmith_despawn(game, sentry);
    default: return FOESMITH_OK;
  }
}

static void step(FoesmithSession *game) {
  const FoesmithEvent *events;
  size_t count;
  check(foesmith_step(game, &events, &count));
  for (size_t i = 0; i < count; i++) {
    const FoesmithValue *fields = &events[i].fields;
    if (strcmp(events[i].type, "emit") == 0) {
      const char *name = foesmith_get(fields, "name")->text, *signal = foesmith_get(fields, "signal")->text;
      printf("tick %" PRIu32 ": %s emits %s\n", events[i].tick, name, signal);
    } else if (strcmp(events[i].type, "error") == 0) {
      fprintf(stderr, "%s: %s\n", foesmith_get(fields, "file")->text, foesmith_get(fields, "message")->text);
    }
  }
}

int main(int argc, char **argv) {
  const uint64_t seed = 7;
  const FoesmithValue cost = number("cost", 3), water = table("~", &cost, 1), legend = table(NULL, &water, 1);
  const FoesmithValue speed = number("guard.speed", 2.5), set = table(NULL, &speed, 1);
  const FoesmithOptions options = {.tiles = LEVEL, .legend = &legend, .seed = &seed, .set = &set};
  FoesmithSession *game;
  check(foesmith_open(argc > 1 ? argv[1] : ".", &options, &game));
  uint32_t guard, brute, sentry;
  check(foesmith_spawn(game, "guard", (FoesmithVec2){8.5f, 3.5f}, &guard));
  check(foesmith_spawn(game, "brute", (FoesmithVec2){11.5f, 4.5f}, &brute));
  check(foesmith_spawn(game, "sentry", (FoesmithVec2){2.5f, 4.5f}, &sentry));

  for (int tick = 0; tick < 5 * FOESMITH_TICKS_PER_SECOND; tick++) {
    check(foesmith_drive(game, FOESMITH_PLAYER, (FoesmithVec2){1.5f + (float)tick / 32, 1.5f}, NULL, NULL));
    check(act(game, tick, guard, brute, sentry));
    step(game);
  }

  // Your game would draw these.
  const FoesmithAgent *agents;
  size_t count;
  check(foesmith_agents(game, &agents, &count));
  for (size_t i = 0; i < count; i++) {
    printf("%s is in %s with %.0f hp\n", agents[i].name, agents[i].state, (double)agents[i].hp);
  }
  uint64_t hash;
  check(foesmith_hash(game, &hash));
  printf("hash %016" PRIx64 "\n", hash);
  if (argc > 2) {
    check(foesmith_save_take(game, argv[2]));
  }
  check(foesmith_close(game));
  return 0;
}
