print("Trip meter 2000")
km, h = float(input("How far? ")), float(input("How long? "))
if h > 0:
    pace = ["slow", "steady", "fast"][(km / h >= 10) + (km / h > 30)]
    print(f"{km} km in {h} h is a {pace} {km / h:.1f} km/h.")
else:
    print("That cannot be.")
