# The duel of duel.mjs in Godot 3: godot3-server --script duel.gd
# To use your own game, keep _init and replace battle.
extends SceneTree


func _init() -> void:
	var luck := RandomNumberGenerator.new()
	var line := read_line()
	while line != "":
		var asked: Dictionary = parse_json(line)
		var results := []
		for number in asked.seeds:
			luck.seed = int(number)
			results.append(battle(asked.params, luck))
		print(to_json({"tenbin": 1, "version": "duel-1", "results": results}))
		line = read_line()
	quit()


# Godot 3.2 cannot read standard input, but a command that it runs can. Godot 4 has OS.read_string_from_stdin().
func read_line() -> String:
	var output := []
	OS.execute("head", ["-n", "1"], true, output)
	return output[0]


func blow(unit: Dictionary, luck: RandomNumberGenerator) -> int:
	return luck.randi_range(1, int(unit.atk)) if luck.randf() < unit.acc else 0


func battle(params: Dictionary, luck: RandomNumberGenerator) -> Dictionary:
	var ours: float = params.player.hp
	var theirs: float = params.enemy.hp
	var turns := 0
	while ours > 0:
		turns += 1
		theirs -= blow(params.player, luck)
		if theirs <= 0:
			return {"win": true, "turns": turns, "hp_left": ours}
		ours -= blow(params.enemy, luck)
	return {"win": false, "turns": turns}
