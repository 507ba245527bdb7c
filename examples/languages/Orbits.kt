import java.util.stream.IntStream
import kotlin.math.sqrt

/** Orbits around a sun of unit mass, in Kotlin: a data class, a range loop and a parallel stream. */
data class Planet(val x: Double, val y: Double, val vx: Double, val vy: Double) {
    val distance get() = sqrt(x * x + y * y)

    fun after(time: Double): Planet {
        val pull = time / (distance * distance * distance)
        val pulled = copy(vx = vx - x * pull, vy = vy - y * pull)
        return pulled.copy(x = x + pulled.vx * time, y = y + pulled.vy * time)
    }
}

fun farthestDistance(start: Planet, steps: Int): Double {
    var planet = start
    var farthest = start.distance
    for (step in 1..steps) {
        planet = planet.after(0.01)
        farthest = maxOf(farthest, planet.distance)
    }
    return farthest
}

fun main() {
    val speeds = DoubleArray(10_000) { 0.8 + it * 4e-5 }
    val distances = IntStream.range(0, speeds.size).parallel()
        .mapToDouble { farthestDistance(Planet(x = 1.0, y = 0.0, vx = 0.0, vy = speeds[it]), steps = 1000) }
        .toArray()
    println("The widest orbit reaches ${distances.max()}; checksum ${distances.contentHashCode()}")
}
