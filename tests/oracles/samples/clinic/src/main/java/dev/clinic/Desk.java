package dev.clinic;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;

public class Desk implements AutoCloseable {
    public void open() {
        List.of("09:00+20", "9.30+20").stream().map(Slot::parse).toList();
    }

    public void close() {
        throw new UnsupportedOperationException("the till is still open");
    }

    static int depth(int floor) {
        return depth(floor + 1) + 1;
    }

    public static void main(String[] arguments) {
        if (arguments.length > 0) {
            depth(0);
        }
        Visits visits = new Visits("desk");
        for (int attempt = 0; attempt < 4; attempt++) {
            try {
                CompletableFuture.runAsync(() -> visits.book("Okafor", 7, (doctor, room) -> {})).join();
            } catch (RuntimeException failure) {
                LoggerFactory.getLogger(Desk.class).error("Booking {} failed", attempt, failure);
            }
        }
        try (Desk desk = new Desk()) {
            GenericApplicationContext context = new GenericApplicationContext();
            context.registerBeanDefinition("desk", BeanDefinitionBuilder.rootBeanDefinition(Desk.class).setInitMethodName("open").getBeanDefinition());
            context.refresh();
        }
    }
}
